import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/gallery',
    component: lazyRouteComponent(() => import('./GalleryPage'), 'GalleryPage'),
  }),
]
