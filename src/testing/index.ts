export { type FarEnd, channelContract } from './channel-contract';
