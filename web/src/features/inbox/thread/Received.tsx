import type { Schemas } from '@/api'
import { formatPhone } from '@/features/contacts/names'
import { Money } from '@/ui'
import { Formatted, safeHref } from '@/whatsapp'
import { Contact, Place } from '@/whatsapp/parts'
import { kindName } from '../words'
import { Attachment } from './Attachment'
import { useText } from './text'
import classes from './thread.module.css'

/** The inside of a message that came from WhatsApp. */
export function Received({ id, content }: { id: string; content: Schemas['WhatsappContent'] }) {
  const t = useText()
  const { kind, text, media, transcript, choice, location, contacts, order, form, referral, number_change } = content
  return (
    <>
      {content.forwarded && <small>{t('forwarded')}</small>}
      {referral && (
        <div className={classes.quote}>
          <small>{t('fromAd')}</small>
          <a href={safeHref(referral.source_url)} target="_blank" rel="noreferrer">
            {referral.headline || referral.body}
          </a>
        </div>
      )}
      {media?.not_kept ? (
        <div className={classes.transcript}>
          <small>{media.filename || kindName(kind)}</small>
          {t('notKept')}
        </div>
      ) : (
        media && <Attachment id={id} kind={kind} filename={media.filename} />
      )}
      {transcript && (
        <div className={classes.transcript}>
          <small>{t('transcript')}</small>
          {transcript}
        </div>
      )}
      {choice && (
        <>
          <small>{t('tapped')}</small>
          {choice.title}
        </>
      )}
      {location && (
        <a
          className={classes.place}
          href={`https://www.openstreetmap.org/?mlat=${location.latitude}&mlon=${location.longitude}`}
          target="_blank"
          rel="noreferrer"
        >
          <Place element={{ type: 'location', ...location }} />
        </a>
      )}
      {contacts?.map(({ name, organization, phones, emails }, index) => (
        <Contact
          key={index}
          element={{ type: 'contact', name, organization, phone: phones?.join(', '), email: emails?.join(', ') }}
        />
      ))}
      {(order || form) && <b>{kindName(kind)}</b>}
      {order?.items.map(({ product_id, quantity, price_cents, currency = '' }, index) => (
        <div key={index}>
          {quantity} × {product_id} ·{' '}
          <Money
            amount={(price_cents * quantity) / 100}
            currency={/^[A-Z]{3}$/.test(currency) ? currency : undefined}
          />
        </div>
      ))}
      {Object.entries(form ?? {}).map(([name, value]) => (
        <div key={name}>
          <small>{name}</small>
          {value}
        </div>
      ))}
      {kind === 'unsupported' && <i>{kindName(kind)}</i>}
      {number_change && (
        <i>
          {kindName(kind)} {formatPhone(number_change.new.phone ?? '')}
        </i>
      )}
      {text && !choice && !number_change && <Formatted text={text} />}
    </>
  )
}
