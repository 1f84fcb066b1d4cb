import { ConfigError, specOf, type AnyStageFactory, type Kind, type Spec, type Stage } from '@diarist/core';
import { resolve } from 'node:path';
import type { ZodType } from 'zod';
import { locatePlugin } from './locate-plugin.js';

/** A stage as data: a name, or a name under `use` with options and slots. Without `use`, the slot's default stage. */
export type StageConfig = string | Readonly<Record<string, unknown>>;

/** Deeper than any pipeline needs, and shallow enough to refuse a configuration that contains itself. */
const DEEPEST = 16;

/** Where a configuration comes from. */
export interface Origin {
  /** The folder that its modules and paths are looked for from. */
  readonly base?: string;
  /**
   * False for data that may name only built-in stages, since loading a module runs it. A function is given each module's path
   * first, and may throw.
   */
  readonly plugins?: boolean | ((module: string) => void);
}

interface Place<Input, Output> {
  readonly kind: Kind<Input, Output>;
  readonly path: string;
  readonly fallback?: Spec;
}

interface Builder extends Origin {
  /** The stages that a name may stand for. */
  readonly table: readonly AnyStageFactory[];
  /** A value for every option that has one of these schemas, whatever the data says. */
  readonly forced?: ReadonlyMap<unknown, unknown>;
}

/** Builds a stage and its slots from data. */
export async function buildStage<Input, Output>(
  config: unknown,
  { kind: slotKind, path, fallback }: Place<Input, Output>,
  builder: Builder,
): Promise<Stage<Input, Output>> {
  const { base = '.', plugins = true, table, forced } = builder;
  const kind = slotKind.name;
  const choices = table.filter(({ definition }) => definition.kind.name === kind);
  const refuse = (fault: string) =>
    new ConfigError(
      `${path}: ${fault}. The stages of kind "${kind}" are: ${choices.map(({ definition }) => definition.name).join(', ')}.`,
    );
  const given = typeof config === 'string' ? { use: config } : config;
  if (typeof given !== 'object' || !given || Array.isArray(given))
    throw refuse(`${JSON.stringify(config)} is neither a name nor a set of options`);
  if (path.split('.').length > DEEPEST) throw new ConfigError(`Stages are nested more than ${DEEPEST} deep.`);
  const inherited = 'use' in given ? undefined : fallback;
  const { use, ...settings } = { ...inherited, ...given } as Record<string, unknown>;
  if (typeof use !== 'string') throw refuse('"use" must name a stage');

  const builtIn = [...choices, ...table].find(({ definition }) => definition.name === use);
  const module = builtIn ? undefined : locatePlugin(use, base);
  if (!builtIn && !plugins)
    throw new ConfigError(
      `The model names the module "${use}", and loading a module runs it. If you trust it, set model.plugins=true.`,
    );
  if (!builtIn && typeof plugins === 'function') plugins(module ?? use);
  const factory = module === undefined ? builtIn : await (await import('./plugins.js')).loadPlugin(module, slotKind);
  if (!factory) throw refuse(`there is no stage, module or package "${use}"`);

  const { definition } = factory;
  if (definition.kind.name !== kind) throw refuse(`${use} is of kind "${definition.kind.name}"`);
  refuseMisplaced(factory, Object.keys(settings), choices, path);
  const named: Record<string, unknown> = {};
  for (const [name, schema] of Object.entries(definition.options ?? {})) {
    const value = settings[name];
    const isFile = name === 'path' || (schema as ZodType).meta()?.file === true;
    if (isFile && typeof value === 'string' && !value.startsWith('hf:')) named[name] = resolve(base, value);
    if (forced?.has(schema)) named[name] = forced.get(schema);
  }
  for (const [name, slot] of Object.entries(definition.slots ?? {})) {
    if (settings[name] === undefined) continue;
    const implied = slot.implied ?? slot.default;
    const standing = (inherited?.[name] as Spec | undefined) ?? (implied && specOf(implied));
    const place = { kind: slot.kind, path: `${path}.${name}`, fallback: standing };
    named[name] = await buildStage(settings[name], place, builder);
  }
  const stage = factory({ ...settings, ...named } as never) as unknown as Stage<Input, Output>;
  // Another thread finds a plug-in by where it is, not by what it calls itself.
  return module === undefined ? stage : Object.assign(stage, { spec: stage.spec && { ...stage.spec, use: module } });
}

/** An option that the stage lacks and that another of its kind has is refused with that one's name. */
function refuseMisplaced(factory: AnyStageFactory, given: string[], choices: readonly AnyStageFactory[], path: string) {
  const takes = ({ definition: { options, slots } }: AnyStageFactory) => Object.keys({ ...options, ...slots });
  const strays = given.filter((key) => !takes(factory).includes(key));
  const owner = strays.length > 0 && choices.find((choice) => strays.every((key) => takes(choice).includes(key)));
  if (!owner) return;
  const [{ name }, slots] = [owner.definition, path.split('.').slice(1)];
  const way = slots.length > 0 ? `add --set ${slots.join('.')}=${name} before it` : `add -p ${name}`;
  throw new ConfigError(
    `${factory.definition.name} has no option "${strays[0]}". It takes: ${takes(factory).join(', ') || 'none'}. ${name} has it: ${way}.`,
  );
}
