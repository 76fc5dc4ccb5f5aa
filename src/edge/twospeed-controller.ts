import { Controller, UseFilters, UseGuards, UsePipes, applyDecorators } from '@nestjs/common';
import { MetadataScanner } from '@nestjs/core';
import { ApiExtension, ApiTags } from '@nestjs/swagger';
import { Gate, type GateRule } from '../authority/gate-rule';
import { ReflexPathGuard } from '../authority/reflex-path.guard';
import { KeyGuard } from './keys/key.guard';
import { ProblemFilter } from './problem.filter';
import { DtoPipe } from './validation/dto.pipe';

/** The sections of the OpenAPI document, in order. */
export const API_TAGS = [
  'Conversations',
  'Staff',
  'People',
  'OpenAI front',
  'Admin',
  'Edge agents',
  'Service',
] as const;

/**
 * Takes the place of `@Controller` on every transport. The guards, the pipe and the filter are bound here and not
 * globally, so that they leave any other controller of the application alone.
 */
export function TwospeedController(
  prefix: string = '',
  ...tags: (typeof API_TAGS)[number][]
): ClassDecorator {
  return applyDecorators(
    Controller(prefix),
    // In this order: the lane guard needs to know who is calling.
    UseGuards(KeyGuard, ReflexPathGuard),
    UsePipes(DtoPipe),
    UseFilters(ProblemFilter),
    ApiTags(...tags),
    documentAccess,
  );
}

/** Copies each handler's access from its `@Gate` to its OpenAPI operation. */
const documentAccess: ClassDecorator = (controller) => {
  const prototype = controller.prototype as Record<string, object>;
  for (const name of new MetadataScanner().getAllMethodNames(prototype)) {
    const handler = prototype[name] as object;
    const rule = Reflect.getMetadata(Gate.KEY, handler) as GateRule | undefined;
    if (rule) ApiExtension('x-access', rule.access)(prototype, name, { value: handler });
    if (rule?.browser) ApiExtension('x-browser-token', true)(prototype, name, { value: handler });
  }
};
