import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/agenda',
    staticData: { access: 'attendant' },
    component: lazyRouteComponent(() => import('./AgendaPage'), 'AgendaPage'),
  }),
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/agenda/setup',
    staticData: { access: 'admin' },
    component: lazyRouteComponent(() => import('./SetupPage'), 'SetupPage'),
  }),
]
