import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/catalog',
    staticData: { access: 'admin' },
    component: lazyRouteComponent(() => import('./CatalogPage'), 'CatalogPage'),
  }),
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/catalog/import',
    staticData: { access: 'admin' },
    component: lazyRouteComponent(() => import('./ImportPage'), 'ImportPage'),
  }),
]
