/** What each module may import, beside itself and `config`. Every arrow points down this list. */
const IMPORTS = {
  cli: ['check', 'client', 'runtime', 'serve.ts', 'start-server.ts'],
  embedding: ['application.ts', 'options.ts', 'edge', 'conversation', 'runtime'],
  library: [
    'options.ts',
    'agent',
    'client',
    'edge',
    'channels',
    'conversation',
    'authority',
    'skills',
    'llm',
    'reflex',
    'store',
    'runtime',
  ],
  check: ['agent', 'broker', 'conversation', 'reasoner', 'authority', 'skills', 'llm', 'reflex', 'store', 'runtime'],
  client: [],
  console: ['edge', 'conversation', 'authority', 'store', 'runtime'],
  operations: ['edge', 'conversation', 'authority', 'skills', 'llm', 'reflex', 'store', 'runtime'],
  valawai: [
    'agent',
    'broker',
    'edge',
    'channels',
    'conversation',
    'authority',
    'skills',
    'llm',
    'reflex',
    'store',
    'runtime',
  ],
  broker: ['agent', 'edge', 'conversation', 'authority', 'reflex', 'store', 'runtime'],
  edge: ['agent', 'channels', 'conversation', 'reasoner', 'authority', 'skills', 'llm', 'reflex', 'store', 'runtime'],
  channels: ['agent', 'conversation', 'store', 'runtime'],
  conversation: ['agent', 'reasoner', 'authority', 'skills', 'reflex', 'store', 'runtime'],
  reasoner: ['agent', 'authority', 'skills', 'llm', 'reflex', 'runtime'],
  authority: ['agent', 'skills', 'reflex', 'store', 'runtime'],
  skills: ['agent', 'llm', 'store', 'runtime'],
  llm: ['agent', 'runtime'],
  agent: ['reflex', 'runtime'],
  store: ['runtime'],
  reflex: [],
  runtime: [],
};

const layers = Object.entries(IMPORTS).map(([name, allowed]) => ({
  name: `${name}-imports-one-way`,
  from: { path: `^src/${name}/` },
  to: { path: '^src/', pathNot: `^src/(${[name, ...allowed].join('|')})(/|$)` },
}));

const rules = [
  ...layers,
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'config-stands-alone', from: { path: '^config/' }, to: { path: '^src/' } },
  { name: 'no-test-code-in-the-product', from: {}, to: { path: '^test/' } },
  {
    name: 'no-dev-dependency-in-the-product',
    from: {},
    to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only'] },
  },
  {
    name: 'reflex-has-no-way-to-act',
    from: { path: '^src/reflex/' },
    to: { path: '^src/(authority|skills|llm|store|broker)/', reachable: true },
  },
  {
    name: 'reflex-has-no-dependencies',
    from: { path: '^src/reflex/', pathNot: 'reflex\\.module\\.ts$' },
    to: { pathNot: '^src/reflex/', dependencyTypesNot: ['type-only'] },
  },
  {
    name: 'only-the-turn-runner-deliberates',
    from: { pathNot: '^src/conversation/turn/turn-runner\\.ts$' },
    to: { path: '^src/authority/deliberate\\.ts$' },
  },
  {
    name: 'only-authority-sees-the-lane',
    from: { pathNot: '^src/authority/' },
    to: { path: '^src/authority/lane-context\\.ts$' },
  },
  {
    name: 'transports-stay-in-their-adapters',
    from: { path: '^src/(conversation|reasoner|authority|skills|llm|store)/' },
    to: { path: 'node_modules/(fastify|@fastify|ws|amqplib)/' },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    exclude: '\\.spec\\.ts$',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['require', 'node', 'default'] },
  },
};
