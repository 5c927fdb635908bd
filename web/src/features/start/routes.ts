import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/start',
    staticData: { access: 'admin' },
    component: lazyRouteComponent(() => import('./StartPage'), 'StartPage'),
  }),
]
