// Each line puts a feature's routes inside the shell.
export { routes as gallery } from './gallery/routes'
export { routes as pages } from './pages/routes'
export { routes as profile } from './profile/routes'
export { routes as settings } from './settings/routes'
export { routes as trace } from './trace/routes'
export { routes as webAndImages } from './web-and-images/routes'
