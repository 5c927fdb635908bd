import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/profile',
    staticData: { access: 'user' },
    component: lazyRouteComponent(() => import('./ProfilePage'), 'ProfilePage'),
  }),
]
