import type { ConnectOptions } from '../options';

export interface TestOptions extends ConnectOptions {
  ignore?: string[];
  listIgnored?: boolean;
  update?: boolean;
  allowDestructive?: boolean;
  server?: string;
  strict?: boolean;
  format: 'text' | 'json' | 'junit';
}
