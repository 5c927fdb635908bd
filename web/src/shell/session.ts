import { useSuspenseQuery } from '@tanstack/react-query'
import { queryClient, queryFor, type Reply } from '@/api'
import { currentTenant, rememberTenant } from '@/api/tenant'
import { adoptLanguage } from '@/i18n'

type Me = Reply<'get', '/me'>
const roles = ['attendant', 'admin', 'owner'] as const

/** A least role in the current tenant, or anyone signed in, or an operator of the installation. */
export type Access = (typeof roles)[number] | 'user' | 'operator'

const meQuery = queryFor('/me', { staleTime: 60_000 })

function sessionOf(user: Me) {
  const tenant = user.memberships.find(({ tenant_id }) => tenant_id === currentTenant())
  const can = (access: Access) => {
    if (access === 'user') return true
    if (access === 'operator') return user.operator
    return !!tenant && roles.indexOf(tenant.role) >= roles.indexOf(access)
  }
  return { user, tenant, can }
}

/** Reads who is signed in, and settles on one of their tenants. */
export async function loadSession() {
  const user = await queryClient.ensureQueryData(meQuery)
  const tenant = sessionOf(user).tenant ?? user.memberships[0]
  if (tenant) rememberTenant(tenant.tenant_id)
  adoptLanguage(user.locale)
  return sessionOf(user)
}

/** The user, their membership of the current tenant, and what they `can` open. */
export const useSession = () => sessionOf(useSuspenseQuery(meQuery).data)

/** Moves this tab to a tenant. The page loads afresh, so that nothing of the last one is left on it. */
export function enterTenant(id: string, path = '/') {
  const address = new URL(path, location.origin)
  address.searchParams.set('tenant', id)
  location.assign(address)
}
