import type { Numbering } from '../../capture/masking/numbering';
import type { Masked, MaskMore } from '../../capture/masking/secrets';
import type { Suspect } from '../../capture/masking/suspects';
import type { EngineContext } from '../context';
import { copyApi, type CopyApi } from './copy';

export type ExportFormat = 'wirelens' | 'har' | 'otlp';

export interface ExportOptions {
  format: ExportFormat;
  name?: string | undefined;
  /** Only the rows that match, with the requests that they belong to. */
  filter?: string | undefined;
  mask?: MaskMore | undefined;
  gzip?: boolean | undefined;
}

export interface MaskReview {
  masked: Masked[];
  suspects: Suspect[];
  /** How many bodies become zeros, since they cannot be searched. */
  blanked: number;
}

export interface ExportApi extends CopyApi {
  /** What is masked in an export, and what looks secret but is not masked. */
  masked(mask: MaskMore, earlier?: Numbering): Promise<MaskReview>;
  /** Only for a caller in the same thread, since the stream cannot be posted from a worker. */
  exported(options: ExportOptions, earlier?: Numbering): Promise<ReadableStream<Uint8Array>>;
}

export function exportApi(context: EngineContext): ExportApi {
  let loaded: Pick<ExportApi, 'masked' | 'exported'> | undefined;
  async function load(): Promise<NonNullable<typeof loaded>> {
    const { exporter } = await import('./exporter');
    return (loaded ??= exporter(context));
  }
  return {
    ...copyApi(context),
    masked: async (mask, earlier) => (await load()).masked(mask, earlier),
    exported: async (options, earlier) => (await load()).exported(options, earlier),
  };
}
