/**
 * Joins each command's definition to the handler that a view on screen has registered for it. Buttons, shortcuts and
 * the palette all run commands through here, so they agree on what a command does and on when it is available.
 */
import { use, useId, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { EnclosingPane, uncover, type LayoutPane } from '../layout/maximised';
import { DEFINITIONS, type CommandDefinition, type CommandId } from './definitions';

export type CommandSource = 'button' | 'keyboard';

/** A handler may override the title and the shortcut, as a toggle does to say what it will do next. */
export interface CommandHandler extends Partial<Pick<CommandDefinition, 'title' | 'keys'>> {
  isDisabled?: boolean;
  /** The id of what the command would act on now, where that can change, such as the current task. */
  subject?: string | undefined;
  run(source: CommandSource): unknown;
}

interface Command extends CommandDefinition, Pick<CommandHandler, 'subject'> {
  id: CommandId;
  isDisabled: boolean;
}

export type CommandHandlers = Partial<Record<CommandId, CommandHandler>>;

interface Registration {
  /** Tells apart views that handle the same commands, such as the cards of two tasks. */
  target: string | undefined;
  pane: LayoutPane | undefined;
  handlers: { current: CommandHandlers };
}

const VIEW_TIMEOUT_MS = 10_000;

/** By the id of the component that registered. */
const useRegistry = create<Record<string, Registration>>(() => ({}));

/** Every button looks its command up after every change, and each card or held message brings more of both. */
const byTarget = new Map<string | undefined, Registration[]>();
useRegistry.subscribe((registrations) => {
  byTarget.clear();
  for (const registration of Object.values(registrations)) {
    const { target } = registration;
    if (byTarget.has(target)) byTarget.get(target)!.push(registration);
    else byTarget.set(target, [registration]);
  }
});

const registrationOf = (id: CommandId, target?: string): Registration | undefined =>
  byTarget.get(target)?.find(({ handlers }) => handlers.current[id]);

const handlerOf = (id: CommandId, target?: string): CommandHandler | undefined =>
  registrationOf(id, target)?.handlers.current[id];

/** Handles the commands for as long as the component is mounted. */
export function useCommandHandlers(handlers: CommandHandlers, target?: string): void {
  const owner = useId();
  const pane = use(EnclosingPane);
  const latest = useRef(handlers);
  useLayoutEffect(() => {
    latest.current = handlers;
  });
  // Buttons and the palette render again only when something that they show has changed.
  const appearance = JSON.stringify(handlers);
  useLayoutEffect(
    () => useRegistry.setState({ [owner]: { target, pane, handlers: latest } }),
    [owner, target, pane, appearance],
  );
  useLayoutEffect(
    () => () => useRegistry.setState(({ [owner]: _removed, ...others }) => others, true),
    [owner],
  );
}

export function getCommand(id: CommandId, target?: string): Command {
  const { title, keys, view }: CommandDefinition = DEFINITIONS[id];
  const handler = handlerOf(id, target);
  const isDisabled = handler ? !!handler.isDisabled : !view || getCommand(view).isDisabled;
  return {
    id,
    title: handler?.title ?? title,
    keys: handler?.keys ?? keys,
    view,
    isDisabled,
    subject: handler?.subject,
  };
}

export const getCommands = (): Command[] =>
  (Object.keys(DEFINITIONS) as CommandId[]).map((id) => getCommand(id));

export const useCommand = (id: CommandId, target?: string): Command =>
  useRegistry(useShallow(() => getCommand(id, target)));

export function useCommands(): Command[] {
  useRegistry();
  return getCommands();
}

const unavailable = (id: CommandId): Error => new Error(`“${getCommand(id).title}” is not available now.`);

/** Waits for the view that handles a command, which may still be loading or scrolling into view. */
export function whenHandled(id: CommandId, target?: string): Promise<void> {
  if (handlerOf(id, target)) return Promise.resolve();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      unsubscribe();
      reject(unavailable(id));
    }, VIEW_TIMEOUT_MS);
    const unsubscribe = useRegistry.subscribe(() => {
      if (!handlerOf(id, target)) return;
      unsubscribe();
      clearTimeout(timer);
      resolve();
    });
  });
}

/**
 * Rejects if the command is unavailable or fails. A registered handler is called synchronously, since browsers allow
 * the clipboard and the file picker only during a click or a key press.
 */
export async function runCommand(id: CommandId, source: CommandSource, target?: string): Promise<void> {
  const { view } = getCommand(id);
  if (view && !handlerOf(id)) {
    await runCommand(view, source);
    await whenHandled(id);
  }
  const handler = handlerOf(id, target);
  if (!handler || handler.isDisabled) throw unavailable(id);
  const { pane } = registrationOf(id, target)!;
  const { worksUnseen }: CommandDefinition = DEFINITIONS[id];
  if (pane && !worksUnseen) uncover(pane);
  await handler.run(source);
}
