/** Masks a whole capture, and writes it as a file. */
import { Capture, type Entry } from '../../capture/capture';
import { entriesOf, type SizedRecord } from '../../capture/entries';
import { CaptureMask } from '../../capture/masking/capture-mask';
import type { Numbering } from '../../capture/masking/numbering';
import { Secrets, type MaskMore } from '../../capture/masking/secrets';
import { Suspects } from '../../capture/masking/suspects';
import type { CaptureInfo } from '../../formats/recording';
import { encodeUtf8 } from '../../framing/bytes';
import { Model } from '../../model/model';
import { Payloads } from '../../model/rows/payloads';
import { inSlices } from '../../net/ports/time-slices';
import { UsageError } from '../../net/usage-error';
import type { EngineContext } from '../context';
import { RowLister } from '../rows/lister';
import { FLAT } from '../rows/listing';
import { CaptureExcerpt } from './excerpt';
import type { ExportApi, ExportFormat } from './export';

type Writer = (
  info: CaptureInfo,
  entries: AsyncIterable<Entry>,
  context: EngineContext,
) => Promise<AsyncIterable<string>>;

const WRITERS: Record<ExportFormat, Writer> = {
  wirelens: async (info, entries) =>
    (await import('../../formats/capture-file/write')).captureFileLines(info, entries),
  har: async (info, entries) => (await import('../../formats/har/write')).harText(info, entries),
  // The spans come from a new model of the masked records, so that no secret can reach them.
  async otlp(info, entries, { model: { protocols } }) {
    const [capture, model] = [new Capture(), new Model(protocols, { isChecked: false })];
    capture.subscribe((record, bytes) => model.ingest(record, bytes));
    for await (const entry of entries) capture.append(...entry);
    return (await import('../../formats/otlp/write')).otlpText(info, model, new Payloads(capture, model));
  },
};

const PIECE_CHARACTERS = 65_536;
/** How long a review's pass is kept for the export that usually follows. */
const REVIEW_KEPT_MS = 60_000;

export function exporter(context: EngineContext): Pick<ExportApi, 'masked' | 'exported'> {
  const { capture, model, recorder } = context;
  const { clock } = recorder;

  /** A value may turn up before the place that shows it to be a secret, so a pass that learns something is repeated. */
  async function maskAll(more: MaskMore | undefined, earlier: Numbering | undefined, findsSuspects = false) {
    const [secrets, limit] = [new Secrets(more, earlier, { capacity: Infinity }), capture.length];
    async function pass() {
      const [mask, suspects] = [new CaptureMask(capture, secrets), new Suspects()];
      const records: SizedRecord[] = [];
      secrets.restartNumbering();
      if (findsSuspects) secrets.onSearched = suspects.lookAt.bind(suspects);
      for (; mask.done.records < limit; await clock.nextTask())
        records.push(...(await mask.step(limit)).records);
      return { secrets, mask, records, suspects };
    }
    // Credentials and session ids appear early, so after this first step one pass is usually enough.
    await new CaptureMask(capture, secrets).step(limit);
    const { discoveries } = secrets;
    const first = await pass();
    return secrets.discoveries === discoveries ? first : pass();
  }

  let review: { key: string; masking: ReturnType<typeof maskAll>; stopTimer: () => void } | undefined;

  /** All that the outcome of masking depends on. */
  const keyOf = ({ keys = [], values = [] }: MaskMore = {}, earlier?: Numbering): string =>
    JSON.stringify([keys, values, earlier, capture.length, capture.withheld.length, capture.restored.length]);

  /** It serves only once, since an export changes it. */
  function takeReview(): typeof review {
    const taken = review;
    review = undefined;
    taken?.stopTimer();
    return taken;
  }

  async function excerptOf(filter: string): Promise<CaptureExcerpt> {
    const rowLimit = model.rows.length;
    const lister = new RowLister(context);
    const listing = lister.listing(filter, FLAT);
    await lister.scanTo(listing, rowLimit);
    const rows = listing.lines(FLAT, 0, Infinity).flatMap(({ row }) => (row < rowLimit ? [row] : []));
    if (rows.length === 0) throw new UsageError('No row matches the filter, so there is nothing to export.');
    return new CaptureExcerpt(model, rows);
  }

  async function* excerpted(entries: AsyncIterable<Entry>, excerpt: CaptureExcerpt): AsyncGenerator<Entry> {
    let index = 0;
    for await (const entry of entries) {
      yield* excerpt.of(entry, index, capture.at(index));
      index++;
    }
  }

  return {
    async masked(more, earlier) {
      takeReview();
      const masking = maskAll(more, earlier, true);
      review = { key: keyOf(more, earlier), masking, stopTimer: clock.after(REVIEW_KEPT_MS, takeReview) };
      masking.catch(takeReview);
      const { secrets, suspects, mask } = await masking;
      return { masked: secrets.masked, suspects: suspects.all, blanked: mask.blanked.size };
    },

    async exported({ format, name, filter = '', mask: more, gzip }, earlier) {
      if (!Object.hasOwn(WRITERS, format))
        throw new UsageError(`The format is one of ${Object.keys(WRITERS).join(', ')}.`);
      const excerpt = filter.trim() ? await excerptOf(filter) : undefined;
      const reviewed = takeReview();
      const isCurrent = reviewed?.key === keyOf(more, earlier);
      const { secrets, mask, records } = await (isCurrent ? reviewed.masking : maskAll(more, earlier));
      listShortStandInKeys(records, secrets);
      const all = inSlices(
        entriesOf(records, (index) => mask.segment(index)),
        clock,
      );
      const info = { name: name && secrets.text(name), startedAt: recorder.startedAt ?? clock.now() };
      const bytes = streamOf(await WRITERS[format](info, excerpt ? excerpted(all, excerpt) : all, context));
      return gzip ? bytes.pipeThrough(new CompressionStream('gzip')) : bytes;
    },
  };
}

/** Lets whoever opens the file tell its shortest stand-ins from real values, so that none of them is sent. */
function listShortStandInKeys(records: SizedRecord[], secrets: Secrets): void {
  const keys = Array.from(secrets.shortStandInKeys, (key) => secrets.text(key));
  for (const [record] of keys.length > 0 ? records : [])
    if (record.type === 'connection')
      record.shortStandInKeys = [...new Set([...(record.shortStandInKeys ?? []), ...keys])];
}

function streamOf(texts: AsyncIterable<string>): ReadableStream<Uint8Array<ArrayBuffer>> {
  const iterator = texts[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      let piece = '';
      let next: IteratorResult<string> | undefined;
      while (piece.length < PIECE_CHARACTERS && !(next = await iterator.next()).done) piece += next.value;
      controller.enqueue(encodeUtf8(piece));
      if (next?.done) controller.close();
    },
  });
}
