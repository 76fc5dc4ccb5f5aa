export class BrokerSettings {}
