import type { InterceptRule, MessageDirection, Release } from '../../intercept/api';
import type { EngineContext } from '../context';
import type { InterceptsView, InterceptViews, Starts } from './views';

/** Holding and failing the messages that pass through taps. A change resolves once it is in force on every tap. */
export interface InterceptApi {
  /** Resolves to the rule's id. */
  intercept(filter: string, action: string, times?: number): Promise<string>;
  /** Holds the messages that are like this row's, unless a rule has that filter already. */
  interceptLike(row: number): Promise<InterceptRule>;
  changeIntercept(rule: string, filter: string, action: string, times?: number): Promise<void>;
  removeIntercept(rule: string): Promise<void>;
  holdDestructiveTools(isOn: boolean): Promise<void>;
  held(): Promise<{ id: string; connection: string; dir: MessageDirection; text: string }[]>;
  release(held: string, how?: Release): Promise<void>;
  /** The texts from which the user edits a held message, or answers it. */
  heldStarts(held: string): Promise<Starts>;
  /** Null while there is no tap, no rule and nothing held. */
  intercepts(): Promise<InterceptsView | null>;
}

type Commands = typeof import('./commands');

export function interceptApi(context: EngineContext): InterceptApi {
  const onDemand = <Name extends keyof Commands>(name: Name): InterceptApi[Name] =>
    (async (...args: unknown[]) =>
      Reflect.apply((await import('./commands'))[name], undefined, [context, ...args])) as InterceptApi[Name];
  let views: InterceptViews | undefined;
  return {
    intercept: onDemand('intercept'),
    interceptLike: onDemand('interceptLike'),
    changeIntercept: onDemand('changeIntercept'),
    removeIntercept: onDemand('removeIntercept'),
    holdDestructiveTools: onDemand('holdDestructiveTools'),
    held: onDemand('held'),
    release: onDemand('release'),
    heldStarts: onDemand('heldStarts'),
    async intercepts() {
      const hubs = context.hubs();
      if (!hubs?.isInUse) return null;
      views ??= new (await import('./views')).InterceptViews(context);
      return views.of(hubs.state);
    },
  };
}
