import { Groups } from './Groups'
import { Servers } from './Servers'
import { SubAgents } from './SubAgents'
import { TokenMeter } from './Tokens'

export const Tools = () => (
  <>
    <TokenMeter />
    <Servers />
    <Groups />
    <SubAgents />
  </>
)
