import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/operator',
    staticData: { access: 'operator' },
    component: lazyRouteComponent(() => import('./OperatorPage'), 'OperatorPage'),
  }),
]
