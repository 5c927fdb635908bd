import { createRootRoute, createRoute, lazyRouteComponent, redirect } from '@tanstack/react-router'
import { Problem, request } from '@/api'
import { NotFound } from './DeadEnds'
import { loadSession } from './session'

export const rootRoute = createRootRoute()

/** The parent of every screen that needs a signed-in user. */
export const shellRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: 'shell',
  async beforeLoad({ location }) {
    try {
      return await loadSession()
    } catch (error) {
      if (!(error instanceof Problem) || error.status !== 401) throw error
      const next = location.href === '/' ? '' : `?next=${encodeURIComponent(location.href)}`
      throw redirect({ href: `/sign-in${next}` })
    }
  },
  component: lazyRouteComponent(() => import('./Shell'), 'Shell'),
})

const homeRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: '/',
  async beforeLoad({ context: { tenant, can } }) {
    if (!tenant) return // the shell says so
    const unfinished = can('admin') && !(await request('get', '/channels', { query: { limit: 1 } })).items.length
    throw redirect({ href: unfinished ? '/start' : '/inbox' })
  },
})

const unknownRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: '$',
  staticData: { access: 'user' },
  component: NotFound,
})

export const ownRoutes = [homeRoute, unknownRoute]
