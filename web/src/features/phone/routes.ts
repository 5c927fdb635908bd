import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { rootRoute } from '@/shell/routes'

/** Outside the shell. Only `prosa demo` serves the calls that it makes. */
export const phoneRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/phone',
  component: lazyRouteComponent(() => import('./PhonePage'), 'PhonePage'),
})
