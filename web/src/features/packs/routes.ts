import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/agents/install',
    staticData: { access: 'admin' },
    component: lazyRouteComponent(() => import('./InstallPage'), 'InstallPage'),
  }),
]
