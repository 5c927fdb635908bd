import { createRoute, lazyRouteComponent, type RouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

const settingsRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: '/settings',
  staticData: { access: 'admin' },
  component: lazyRouteComponent(() => import('./SettingsLayout'), 'SettingsLayout'),
})

const screen = <Path extends string>(path: Path, component: RouteComponent) =>
  createRoute({ getParentRoute: () => settingsRoute, path, component })

// A screen is an ordinary Page, with a line here and an entry in SettingsLayout's navigation.
export const routes = [
  settingsRoute.addChildren([
    screen(
      '/',
      lazyRouteComponent(() => import('./Business'), 'Business'),
    ),
  ]),
]
