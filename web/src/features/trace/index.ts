export { TraceDrawer } from './TraceDrawer'
export { TraceTimeline } from './TraceTimeline'
