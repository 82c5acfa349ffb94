/**
 * Puts a tap before a stdio server's command, and takes it out. The command moves into `args` as it was written, so the
 * client still expands its variables, and the text alone says how to undo the change.
 */
import { asArray, asObject, asString, isObject, type JsonObject } from '../../../json/values';
import { UsageError } from '../../../net/usage-error';
import type { Client } from '../clients';
import { type ConfigText, type Edit, type Member, quoted, type Range } from './config-text';

/** How a client is to start Wirelens. Both are absolute paths, so that no PATH is needed. */
export interface Launcher {
  node: string;
  script: string;
}

/** Holds a server's NODE_OPTIONS. Under their own name, the tap's Node would obey them too. */
export const SERVER_NODE_OPTIONS = 'WIRELENS_SERVER_NODE_OPTIONS';

const SCRIPT = /[\\/]wirelens\.js$/;
const WIRELENS = /(?:^|[\\/])wirelens(?:@[^\\/]+|\.\w+)?$/;
const SHELL_SYNTAX = /[|&;<>`]|\$\(|^\w+=/;
const COMMENT = /(?:\/\/|#)[^\r\n]*(?:\r\n?|\n)[ \t]*|\/\*[^]*?\*\//g;

export class StdioCommand {
  readonly #config: ConfigText;
  /** The object that has the program, its arguments and its variables. */
  readonly #launch: JsonObject;
  readonly #path: string[];
  readonly #program: unknown;
  readonly #words: unknown[];
  readonly #command: Member;
  readonly #args: Member | undefined;

  constructor(config: ConfigText, path: string[], entry: JsonObject) {
    // Older versions of Zed keep all of that inside "command".
    const [launch, at] = isObject(entry.command) ? [entry.command, [...path, 'command']] : [entry, path];
    const key = launch.command ? 'command' : 'path';
    this.#config = config;
    this.#launch = launch;
    this.#path = at;
    this.#program = launch[key];
    this.#words = asArray(launch.args);
    this.#command = config.member(...at, key);
    this.#args = launch.args === undefined ? undefined : config.member(...at, 'args');
  }

  /** Whether it has a tap as `wrap` writes one. The user may have added options. */
  get isWrapped(): boolean {
    const [script, verb, option] = this.#words.slice(0, 3).map((word) => asString(word) ?? '');
    const hasServer = this.#words.slice(0, -1).includes('--');
    const isTap = SCRIPT.test(script ?? '') && verb === 'tap' && /^--name\b/.test(option ?? '');
    return typeof this.#program === 'string' && isTap && hasServer;
  }

  get hasTap(): boolean {
    const words = [...(asString(this.#program)?.split(/\s+/) ?? []), ...this.#words];
    return words.some((word, i) => WIRELENS.test(asString(word) ?? '') && words[i + 1] === 'tap');
  }

  get env(): JsonObject {
    return asObject(this.#launch.env);
  }

  /** `options` are the tap's. Throws if a tap would change what the entry means. */
  wrap({ node, script }: Launcher, options: string[], client: Client): Edit[] {
    const program = this.#program;
    if (typeof program !== 'string') throw new UsageError('"command" must be a string.');
    if (this.#args && !Array.isArray(this.#launch.args)) throw new UsageError('"args" must be a list.');
    if (asObject(this.#launch.dev).debug)
      throw new UsageError('VS Code would debug the tap instead of the server. Remove "debug" from "dev".');
    const isLine = client.splitsCommand && /\s|^~/.test(program);
    if (isLine && SHELL_SYNTAX.test(program))
      throw new UsageError('Its command needs a shell. Write it as "sh", with the "args" ["-c", "…"].');
    const tap = [script, 'tap', ...options, ...(isLine ? ['--split'] : []), '--'].map(quoted);
    const words = [...tap, this.#config.slice(this.#command.value)].join(', ');
    return [
      [...this.#command.value, quoted(node)],
      this.#args ? this.#prepend(words) : this.#addArgs(words),
      ...this.#renameVariable('NODE_OPTIONS', SERVER_NODE_OPTIONS),
    ];
  }

  /** For a wrapped command, after Node or Wirelens has moved. */
  repoint({ node, script }: Launcher): Edit[] {
    const edits: Edit[] = [];
    if (this.#program !== node) edits.push([...this.#command.value, quoted(node)]);
    if (this.#words[0] !== script) edits.push([...this.#args!.items[0]!, quoted(script)]);
    return edits;
  }

  unwrap(): Edit[] {
    return [...this.#removeTap(), ...this.#renameVariable(SERVER_NODE_OPTIONS, 'NODE_OPTIONS')];
  }

  #renameVariable(from: string, to: string): Edit[] {
    if (!(from in this.env) || to in this.env) return [];
    const { nameStart, value } = this.#config.member(...this.#path, 'env', from);
    return [[nameStart, value[0], this.#config.slice([nameStart, value[0]]).replace(from, to)]];
  }

  #removeTap(): Edit[] {
    const config = this.#config;
    const { value: list, items, start } = this.#args!;
    const taken = items.slice(0, this.#words.indexOf('--') + 2);
    const program = taken.at(-1)!;
    const restored: Edit = [...this.#command.value, config.slice(program)];
    const gaps = taken.map(([itemStart], i) => config.slice([taken[i - 1]?.[1] ?? list[0] + 1, itemStart]));
    const comments = gaps.flatMap((gap) => gap.match(COMMENT) ?? []).join('');

    const commandEnd = this.#command.value[1];
    const isNext = start > commandEnd && /^[\s,]*$/.test(config.slice([commandEnd, start]));
    const wasAdded = program[1] === list[1] - 1 && isNext && !comments;
    if (wasAdded) return [restored, [commandEnd, list[1], '']];

    const after: Range = [program[1], items[taken.length]?.[0] ?? list[1] - 1];
    return [
      restored,
      [
        list[0] + 1,
        after[1],
        comments + withoutSeparator(config.slice(after), gaps[0]!, items.length > taken.length),
      ],
    ];
  }

  /** In a list that was empty, a space follows our words. That tells it from a list that `#addArgs` made. */
  #prepend(words: string): Edit {
    const { value, items } = this.#args!;
    const lineBreak = items[0] ? this.#config.breakBefore(items[0][0]) : '';
    const text = lineBreak ? `${lineBreak}${words},` : `${words}${items[0] ? ',' : ''} `;
    return [value[0] + 1, value[0] + 1, text];
  }

  #addArgs(words: string): Edit {
    const config = this.#config;
    const { start, nameStart, value, takesComma } = this.#command;
    const lineBreak = config.breakBefore(start);
    const separator = takesComma ? `,${lineBreak || ' '}` : lineBreak || config.lineBreak;
    const key = config.isToml ? `${config.slice([start, nameStart])}args =` : '"args":';
    return [value[1], value[1], `${separator}${key} [${words}]`];
  }
}

/** Takes from the text after the server's program what `#prepend` put there. `opening` is the text after the bracket. */
function withoutSeparator(text: string, opening: string, hasMore: boolean): string {
  const comma = text.replace(COMMENT, (comment) => ' '.repeat(comment.length)).indexOf(',');
  const rest = comma === -1 ? text : text.slice(0, comma) + text.slice(comma + 1);
  if (!/[\r\n]/.test(opening)) return rest.replace(/^ /, '');
  // A client that saves its config lays each word out on a line of its own.
  return hasMore || rest.trim() ? rest : '';
}
