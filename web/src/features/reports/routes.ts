import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { shellRoute } from '@/shell/routes'

export const groupings = ['day', 'agent', 'ad'] as const
export type Search = { by?: (typeof groupings)[number]; from?: string; to?: string }

const day = (value: unknown) => (typeof value === 'string' && /^[2-9]\d{3}-\d\d-\d\d$/.test(value) ? value : undefined)

export const routes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/reports',
    staticData: { access: 'admin' },
    validateSearch: ({ by, from, to }): Search => ({
      by: groupings.find((each) => each === by),
      from: day(from),
      to: day(to),
    }),
    component: lazyRouteComponent(() => import('./ReportsPage'), 'ReportsPage'),
  }),
  createRoute({
    getParentRoute: () => shellRoute,
    path: '/reports/conversions',
    staticData: { access: 'admin' },
    component: lazyRouteComponent(() => import('./Conversions'), 'Conversions'),
  }),
]
