import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

const shared = { getParentRoute: () => shellRoute, staticData: { access: 'admin' } } as const

export const routes = [
  createRoute({
    ...shared,
    path: '/mcp-servers',
    component: lazyRouteComponent(() => import('./ServersPage'), 'ServersPage'),
  }),
  createRoute({
    ...shared,
    path: '/mcp-servers/new',
    component: lazyRouteComponent(() => import('./NewServerPage'), 'NewServerPage'),
  }),
  createRoute({
    ...shared,
    path: '/mcp-servers/$id',
    component: lazyRouteComponent(() => import('./ServerPage'), 'ServerPage'),
  }),
]
