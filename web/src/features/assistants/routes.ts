import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/consents',
    component: lazyRouteComponent(() => import('./ConsentsPage'), 'ConsentsPage'),
  }),
]
