const key = 'prosa.tenant'

/** The tenant of this tab's calls. Each tab keeps its own, and a new one starts with the last chosen. */
export const currentTenant = () => sessionStorage.getItem(key) ?? localStorage.getItem(key)

export function rememberTenant(id: string) {
  sessionStorage.setItem(key, id)
  localStorage.setItem(key, id)
}

// Any address of the panel's may name its tenant with ?tenant=.
const address = new URL(location.href)
const named = address.searchParams.get('tenant')
if (named) {
  sessionStorage.setItem(key, named)
  address.searchParams.delete('tenant')
  history.replaceState(history.state, '', address)
}
