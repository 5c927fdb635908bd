export { Memory } from './Memory'
