import { createRouter } from '@tanstack/react-router'
import * as features from './features'
import { routes as authRoutes } from './features/auth/routes'
import { phoneRoute } from './features/phone/routes'
import { Crashed, NotFound } from './shell/DeadEnds'
import { ownRoutes, rootRoute, shellRoute } from './shell/routes'
import type { Access } from './shell/session'
import { Loading } from './ui/states'

export const router = createRouter({
  routeTree: rootRoute.addChildren([
    ...authRoutes,
    phoneRoute,
    shellRoute.addChildren([...ownRoutes, ...Object.values(features).flat()]),
  ]),
  defaultPreload: 'intent',
  scrollRestoration: true,
  scrollToTopSelectors: ['#content'],
  defaultPendingComponent: () => <Loading p="xl" />,
  defaultErrorComponent: Crashed,
  defaultNotFoundComponent: NotFound,
})

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router
  }
  interface StaticDataRouteOption {
    /** Who may open the route and its children. Any member of the tenant, unless given. */
    access?: Access
  }
}
