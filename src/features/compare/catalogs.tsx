import { useEffect, type ReactElement } from 'react';
import type { ListingView } from '../../core/engine/compare';
import { joined, oneLine } from '../../core/model/phrases';
import { useCompare } from '../../state/compare';
import { engine } from '../../state/engine/client';
import { useActiveConnection, useConnections, useEngine } from '../../state/engine/queries';
import { Select } from '../../ui/controls/fields';
import { secondsText } from '../../ui/format/units';
import { Hint } from '../../ui/layout/pane';
import { Differences, Sides, useCatalogVersions } from './differences';
import { likelyPair } from './likely-pair';

const pick = (a: number, b: number): void => useCompare.setState({ compared: { subject: 'catalogs', a, b } });

const nameOf = ({ connectionOrdinal, connectionName, number, at }: ListingView): string =>
  joined(
    `${connectionOrdinal + 1} ${oneLine(connectionName, 60)}`,
    `listing ${number}`,
    `${secondsText(at)} s`,
  );

export function Catalogs({ a, b }: { a: number | undefined; b: number | undefined }): ReactElement {
  const listings = useEngine(['listings', useCatalogVersions()], () => engine.listings());
  const active = useActiveConnection()?.id;
  const connections = useConnections();
  useEffect(() => {
    const [first, second] = a === undefined && listings ? likelyPair(listings, active, connections) : [];
    if (first !== undefined) pick(first, second!);
  }, [a, listings, active, connections]);

  if (a === undefined || b === undefined) {
    return (
      <>
        <Sides a={listings?.[0] ? nameOf(listings[0]) : 'No catalog yet'} b="The next catalog" />
        <Hint>
          Comparing needs two catalogs. Connect to another server, or to this one again after it has changed.
          A list_changed notification also produces a new one.
        </Hint>
      </>
    );
  }
  const options = (listings ?? []).map((listing) => [`${listing.row}`, nameOf(listing)] as const);
  const choice = (label: string, row: number, onPick: (row: number) => void): ReactElement => (
    <Select
      aria-label={label}
      options={
        options.some(([value]) => value === `${row}`)
          ? options
          : [[`${row}`, 'An earlier listing'], ...options]
      }
      value={`${row}`}
      onChange={(value) => onPick(Number(value))}
    />
  );
  return (
    <>
      <Sides
        a={choice('Catalog A', a, (row) => pick(row, b))}
        b={choice('Catalog B', b, (row) => pick(a, row))}
      />
      <Differences subject="catalogs" a={a} b={b} />
    </>
  );
}
