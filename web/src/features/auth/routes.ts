import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { rootRoute } from '@/shell/routes'

const getParentRoute = () => rootRoute
const linkPage = lazyRouteComponent(() => import('./LinkPage'), 'LinkPage')

/** The screens before the shell. The API issues links to all but /forgot, with the token after a #. */
export const routes = [
  createRoute({
    getParentRoute,
    path: '/sign-in',
    validateSearch: (search): { next?: string } => ({ next: search.next?.toString() }),
    component: lazyRouteComponent(() => import('./SignIn'), 'SignIn'),
  }),
  createRoute({ getParentRoute, path: '/forgot', component: lazyRouteComponent(() => import('./Forgot'), 'Forgot') }),
  createRoute({ getParentRoute, path: '/setup', component: lazyRouteComponent(() => import('./Setup'), 'Setup') }),
  createRoute({ getParentRoute, path: '/invite', component: linkPage }),
  createRoute({ getParentRoute, path: '/reset', component: linkPage }),
]
