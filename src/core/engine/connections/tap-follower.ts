import type { Diagnosis, Route } from '../../capture/records';
import type { TimedObservation } from '../../formats/recording';
import { loadGrpc } from '../../a2a/bindings/load-grpc';
import { isGrpcRequest } from '../../model/exchanges/grpc';
import { capacityText } from '../../model/limits';
import { duration } from '../../model/phrases';
import { watchTappedAnswers } from '../../net/client/answer-watchdog';
import type { ProtocolModules } from '../../net/client/protocol-module';
import { TrafficRecorder } from '../../net/client/traffic-recorder';
import { watchStalls } from '../../net/client/watchdogs';
import type { Clock, Network } from '../../net/ports';
import { inSlices } from '../../net/ports/time-slices';
import { piecesAt } from '../../relay/client';
import { TAP_URL, unpack, type FeedRequest, type TapEvent, type TapInfo } from '../../relay/messages';
import type { EngineContext } from '../context';

/** Rows that are dated this much later than they happened get a note. */
const MISDATED_MS = 2000;

const captureFull = (): Diagnosis => ({
  title: 'The capture is full',
  step: 'Recording the traffic',
  cause: `${capacityText()} Traffic still passes.`,
  action: 'To record more, start the tap again.',
});

/** The time that a feed has reached. It may lag far behind ours, and a note must not be dated later than its next record. */
class FeedClock {
  readonly #clock: Clock;
  #lag = 0;
  #stoppedAt: number | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  readonly now = (): number => this.#stoppedAt ?? this.#clock.now() - this.#lag;

  reach(time: number): void {
    this.#lag = this.#clock.now() - time;
    this.#stoppedAt = undefined;
  }

  /** While the feed is cut off, silence says nothing about a server. */
  stop(): void {
    this.#stoppedAt = this.now();
  }
}

export interface TapSource extends Omit<TapInfo, 'id'> {
  id?: string;
  /** How the user's own requests reach the server. The default is `relay`. */
  route?: Route;
}

interface Ending {
  isWhole: boolean;
  diagnosis?: Diagnosis | undefined;
}

interface Followed {
  /** How many of its observations have been recorded. */
  seen: number | 'all';
  /** Absent once it has been given up on. */
  traffic: TrafficRecorder | undefined;
  isMisdated?: boolean;
  /** An intervention, and those of its deliveries that have come. */
  unrecorded?: TimedObservation[];
}

/** Records the traffic of taps, each as one connection. */
export class TapFollower {
  readonly #context: EngineContext;
  readonly #protocols: ProtocolModules;
  readonly #taps = new Map<string, Followed>();
  readonly #companionClock: FeedClock;
  /** A feed starts only once the last has been read to its end, or both would bring the same rows. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(context: EngineContext, protocols: ProtocolModules) {
    this.#context = context;
    this.#protocols = protocols;
    this.#companionClock = new FeedClock(context.recorder.clock);
  }

  async observe(source: TapSource, feed: AsyncIterable<TimedObservation>): Promise<void> {
    const { clock } = this.#context.recorder;
    const feedClock = new FeedClock(clock);
    feedClock.reach(source.since);
    const tap: Followed = { seen: 0, traffic: this.#open(source, feedClock) };
    for await (const observed of inSlices(feed, clock)) {
      if (isGrpcRequest(observed.observation)) await loadGrpc();
      feedClock.reach(observed.time);
      this.#see(tap, observed);
      if (tap.seen === 'all') return;
    }
    this.#end(tap, { isWhole: false });
  }

  follow(relay: Network, { isSnapshot = false, onCaughtUp = (): void => {} } = {}): Promise<void> {
    const { recorder } = this.#context;
    const read = async (): Promise<void> => {
      const seen = Object.fromEntries(Array.from(this.#taps, ([id, tap]) => [id, tap.seen]));
      const awaited = [...this.#taps].flatMap(([id, { traffic }]) => (traffic ? [id] : []));
      const pieces = piecesAt(
        TAP_URL,
        relay,
        JSON.stringify({ seen, awaited, isSnapshot } satisfies FeedRequest),
      );
      for await (const piece of inSlices(pieces, recorder.clock)) {
        const [event, bytes] = unpack<TapEvent>(piece);
        if (event.type === 'seen' && isGrpcRequest(event.observation)) await loadGrpc();
        if (this.#context.isHungUp) return;
        if (event.type === 'caught-up') onCaughtUp();
        else this.#take(event, bytes);
      }
    };
    const reading = this.#turn.then(read).finally(() => this.#companionClock.stop());
    this.#turn = reading.catch(() => {});
    return reading;
  }

  /** One that comes back after all goes on in a new connection. */
  giveUp(isLost: (id: string) => boolean): void {
    // The notes are dated with the latest record, since the other taps may yet bring rows from before now.
    this.#context.recorder.asOf(0, () => {
      for (const [id, tap] of this.#taps) if (isLost(id)) this.#close(tap, { isWhole: false });
    });
  }

  #take(event: Exclude<TapEvent, { type: 'caught-up' }>, bytes: Uint8Array): void {
    if (event.type === 'tap') {
      const tap = this.#taps.get(event.tap.id) ?? { seen: 0, traffic: undefined };
      if (!this.#taps.has(event.tap.id)) this.#companionClock.reach(event.time);
      this.#taps.set(event.tap.id, tap);
      if (tap.seen !== 'all') tap.traffic ??= this.#open(event.tap, this.#companionClock);
      return;
    }
    const tap = this.#taps.get(event.id)!;
    this.#companionClock.reach(event.time);
    if (event.type === 'seen') this.#see(tap, { ...event, bytes });
    else this.#context.recorder.asOf(event.time, () => this.#end(tap, event));
  }

  #open({ id, address, since, name, caller, route = 'relay' }: TapSource, clock: FeedClock): TrafficRecorder {
    const { recorder, active } = this.#context;
    const source = { address, name, caller, route, pins: { route } };
    const tap = recorder.asOf(since, () => new TrafficRecorder(recorder, this.#protocols, source));
    const { live } = tap;
    live.router.tap = id;
    active.set(live.connection.id, { live, tap, tapId: id });
    watchStalls(live, clock.now);
    watchTappedAnswers(live, clock.now);
    return tap;
  }

  /** An intervention's row shows its deliveries too, so a search must never find it without them. */
  #see(tap: Followed, observed: TimedObservation): void {
    // After a break in the feed, the intervention comes again.
    const batch =
      observed.observation.type === 'delivery' ? [...(tap.unrecorded ?? []), observed] : [observed];
    const first = batch[0]!.observation;
    const isWhole = first.type !== 'intervention' || batch.length > (first.deliveries ?? 0);
    tap.unrecorded = isWhole ? undefined : batch;
    if (isWhole) for (const each of batch) this.#record(tap, each);
  }

  #record(tap: Followed, { observation, bytes, time }: TimedObservation): void {
    const { recorder } = this.#context;
    const { traffic } = tap;
    if (!traffic || tap.seen === 'all') return;
    if (traffic.live.isClosed) return this.#end(tap, { isWhole: true });
    tap.seen++;
    recorder.asOf(time, () => {
      if (observation.type === 'status') return this.#end(tap, { isWhole: true, ...observation });
      if (recorder.isFull) return this.#end(tap, { isWhole: true, diagnosis: captureFull() });
      this.#noteMisdating(tap, recorder.startedAt! + recorder.now() - time);
      // The tap has found the port of its server's gRPC, where a cancel must go too.
      if (isGrpcRequest(observation)) traffic.live.trust(observation.url);
      traffic.see(observation, bytes);
    });
  }

  /** A capture's time cannot go back, as it would have to for a tap that was frozen or joined late. */
  #noteMisdating(tap: Followed, lateness: number): void {
    const wasMisdated = tap.isMisdated;
    tap.isMisdated = lateness > (wasMisdated ? 0 : MISDATED_MS);
    if (wasMisdated || !tap.isMisdated) return;
    const text = `They began ${duration(lateness)} earlier than the timeline shows, so their durations are too short.`;
    tap.traffic!.live.note('this tap’s next rows came late', text);
  }

  #end(tap: Followed, ending: Ending): void {
    tap.seen = 'all';
    this.#close(tap, ending);
  }

  #close(tap: Followed, { isWhole, diagnosis }: Ending): void {
    const live = tap.traffic?.live;
    tap.traffic = undefined;
    if (!live || live.isClosed) return;
    this.#context.active.delete(live.connection.id);
    const rows = isWhole ? 'Its rows stay.' : 'Its last rows may not have reached the page.';
    if (!diagnosis) live.note('the tap has ended', rows);
    live.setStatus({ phase: 'closed', diagnosis });
    live.close();
  }
}
