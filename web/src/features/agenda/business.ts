import { type Schemas, useGet } from '@/api'

export type Booking = Schemas['AgendaBooking']
export type TimeOff = Schemas['AgendaTimeOff']
export type Service = Schemas['AgendaService']
export type Staff = Schemas['AgendaStaff']

export type Business = { zone: string; hours: Schemas['Hours']; services: Service[]; staff: Staff[] }

/** All that both screens need before they can draw, as one query for `Loaded`. */
export function useBusiness() {
  const tenant = useGet('/tenant')
  const services = useGet('/agenda/services')
  const staff = useGet('/agenda/staff')
  const data: Business | undefined = tenant.data &&
    services.data &&
    staff.data && {
      zone: tenant.data.time_zone,
      hours: tenant.data.hours,
      services: services.data.items,
      staff: staff.data.items,
    }
  return {
    data,
    error: tenant.error ?? services.error ?? staff.error,
    refetch: () => [tenant, services, staff].map((query) => query.refetch()),
  }
}

export const hasHours = ({ hours, staff }: Business) =>
  !!hours.weekly?.length || staff.some((member) => member.hours.weekly?.length)

export const choices = (items: (Service | Staff)[]) => items.map(({ id, name }) => ({ value: id, label: name }))
