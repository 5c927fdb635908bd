import {
  type Icon,
  IconHandClick,
  IconLink,
  IconListDetails,
  IconMapPin,
  IconQrcode,
  IconUser,
} from '@tabler/icons-react'
import type { Element } from '@/whatsapp'

const blank = {
  text: '',
  label: '',
  url: '',
  coordinates: '',
  name: '',
  address: '',
  phone: '',
  email: '',
  organization: '',
  code: '',
  amount: '',
  reference: '',
}
export type Field = keyof typeof blank
export const emptyValues = { ...blank, options: [{ title: '', description: '' }] }
export type Values = typeof emptyValues

/** WhatsApp's limits, in characters. */
export const lengths: Partial<Record<Field, number>> = { text: 1024, label: 20, code: 512, reference: 60 }

/** Finds "latitude, longitude", by itself or in a map's address. */
export function coordinatesIn(text: string) {
  const [, latitude, longitude] = /(-?\d{1,2}\.\d+)\s*,\s*(-?\d{1,3}\.\d+)/.exec(text) ?? []
  return latitude ? { latitude: Number(latitude), longitude: Number(longitude) } : undefined
}

type Kind = {
  icon: Icon
  required: Field[]
  optional?: Field[]
  options?: { most: number; length: number; described?: boolean }
  make(values: Values): Omit<Element, 'type'>
}

const given = (text: string) => text.trim() || undefined

/** The elements that an attendant can make. An option's id is its title, which is what a tap then tells the agent. */
export const kinds = {
  buttons: {
    icon: IconHandClick,
    required: ['text'],
    options: { most: 3, length: 20 },
    make: ({ text, options }) => ({ text, buttons: options.map(({ title }) => ({ id: title, title })) }),
  },
  list: {
    icon: IconListDetails,
    required: ['text', 'label'],
    options: { most: 10, length: 24, described: true },
    make: ({ text, label, options }) => ({
      text,
      button: label,
      rows: options.map(({ title, description }) => ({ id: title, title, description: given(description) })),
    }),
  },
  link: { icon: IconLink, required: ['text', 'label', 'url'], make: ({ text, label, url }) => ({ text, label, url }) },
  location: {
    icon: IconMapPin,
    required: ['coordinates'],
    optional: ['name', 'address'],
    make: ({ coordinates, name, address }) => ({
      ...(coordinatesIn(coordinates) ?? { latitude: 0, longitude: 0 }),
      name: given(name),
      address: given(address),
    }),
  },
  contact: {
    icon: IconUser,
    required: ['name', 'phone'],
    optional: ['email', 'organization'],
    make: ({ name, phone, email, organization }) => ({
      name,
      phone,
      email: given(email),
      organization: given(organization),
    }),
  },
  pix: {
    icon: IconQrcode,
    required: ['text', 'code'],
    optional: ['amount', 'reference'],
    make: ({ text, code, amount, reference }) => ({
      text,
      code: code.trim(),
      amount: Number(amount) || undefined,
      reference: given(reference),
    }),
  },
} satisfies Record<string, Kind>

export type ElementType = keyof typeof kinds
export const kindOf = (type: ElementType): Kind => kinds[type]
