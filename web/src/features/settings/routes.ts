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
    screen(
      '/channels',
      lazyRouteComponent(() => import('../channels/ChannelsPage'), 'ChannelsPage'),
    ),
    screen(
      '/channels/new',
      lazyRouteComponent(() => import('../channels/ConnectPage'), 'ConnectPage'),
    ),
    screen(
      '/channels/$id',
      lazyRouteComponent(() => import('../channels/ChannelPage'), 'ChannelPage'),
    ),
    screen(
      '/providers',
      lazyRouteComponent(() => import('../providers/ProvidersPage'), 'ProvidersPage'),
    ),
    screen(
      '/providers/new',
      lazyRouteComponent(() => import('../providers/ProviderPage'), 'NewProviderPage'),
    ),
    screen(
      '/providers/$id',
      lazyRouteComponent(() => import('../providers/ProviderPage'), 'ProviderPage'),
    ),
    screen(
      '/team',
      lazyRouteComponent(() => import('./Team'), 'Team'),
    ),
    screen(
      '/audit',
      lazyRouteComponent(() => import('../audit/AuditLog'), 'AuditLog'),
    ),
    screen(
      '/privacy',
      lazyRouteComponent(() => import('../privacy/PrivacyPage'), 'PrivacyPage'),
    ),
    screen(
      '/limits',
      lazyRouteComponent(() => import('../limits/LimitsPage'), 'LimitsPage'),
    ),
    screen(
      '/prices',
      lazyRouteComponent(() => import('./Prices'), 'Prices'),
    ),
    screen(
      '/hours',
      lazyRouteComponent(() => import('./Hours'), 'Hours'),
    ),
    screen(
      '/statuses',
      lazyRouteComponent(() => import('./Statuses'), 'Statuses'),
    ),
    screen(
      '/contact-fields',
      lazyRouteComponent(() => import('./ContactFields'), 'ContactFields'),
    ),
    screen(
      '/quick-replies',
      lazyRouteComponent(() => import('./QuickReplies'), 'QuickReplies'),
    ),
    screen(
      '/assistants',
      lazyRouteComponent(() => import('../assistants/AssistantsPage'), 'AssistantsPage'),
    ),
    screen(
      '/api-keys',
      lazyRouteComponent(() => import('./ApiKeys'), 'ApiKeys'),
    ),
    screen(
      '/webhooks',
      lazyRouteComponent(() => import('../webhooks/Endpoints'), 'Endpoints'),
    ),
    screen(
      '/webhooks/$id',
      lazyRouteComponent(() => import('../webhooks/EndpointPage'), 'EndpointPage'),
    ),
  ]),
]
