import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

const listRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: '/agents',
  staticData: { access: 'admin' },
  component: lazyRouteComponent(() => import('./AgentsPage'), 'AgentsPage'),
})

export const routes = [
  listRoute.addChildren([
    createRoute({
      getParentRoute: () => listRoute,
      path: 'new',
      component: lazyRouteComponent(() => import('./NewAgent'), 'NewAgent'),
    }),
  ]),
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/agents/$agentId',
    staticData: { access: 'admin' },
    validateSearch: ({ tab, test }): { tab?: string; test?: string } => ({
      tab: typeof tab === 'string' ? tab : undefined,
      test: typeof test === 'string' ? test : undefined,
    }),
    component: lazyRouteComponent(() => import('./AgentPage'), 'AgentPage'),
  }),
]
