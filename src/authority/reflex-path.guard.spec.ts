import { Reflector } from '@nestjs/core';
import { ExecutionContextHost } from '@nestjs/core/helpers/execution-context-host';
import { Gate } from './gate-rule';
import { ReflexPathGuard } from './reflex-path.guard';

class Handlers {
  @Gate({ lane: 'deliberative', access: 'broker' })
  declared(this: unknown) {
    return 'declared';
  }

  undeclared(this: unknown) {
    return 'undeclared';
  }
}

it.each(['http', 'ws', 'rpc'])('refuses a %s handler that declares no lane, whatever the payload', (type) => {
  const enter = (name: keyof Handlers) => {
    const context = new ExecutionContextHost([null], Handlers, Reflect.get(Handlers.prototype, name));
    context.setType(type);
    return new ReflexPathGuard(new Reflector()).canActivate(context);
  };
  expect(enter('declared')).toBe(true);
  expect(() => enter('undeclared')).toThrow('declares no lane');
});
