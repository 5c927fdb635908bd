// Each line puts a feature's routes inside the shell.
export { routes as gallery } from './gallery/routes'
export { routes as profile } from './profile/routes'
