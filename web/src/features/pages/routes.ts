import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/published-pages',
    staticData: { access: 'admin' },
    component: lazyRouteComponent(() => import('./PublishedPages'), 'PublishedPages'),
  }),
]
