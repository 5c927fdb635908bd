import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'
import { readView } from './view'

const inboxRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: '/inbox',
  validateSearch: readView,
  component: lazyRouteComponent(() => import('./InboxPage'), 'InboxPage'),
})

export const routes = [inboxRoute.addChildren([createRoute({ getParentRoute: () => inboxRoute, path: '$id' })])]
