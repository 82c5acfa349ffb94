import type { Transport } from '../../capture/connection-records';
import type { Cause } from '../../capture/records';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Loss, Prepared } from '../../net/client/driver';
import type { Priority } from '../../net/transport/slots';
import type { Outgoing, Transfer } from '../../net/transport/transfer';

/** All that the driver needs to know of a transport. Each file in this folder opens one, and sets `session.transport`. */
export interface McpTransport {
  name: Transport;
  /** The channel or stream that brings the server's messages. Without one, each POST's response brings its own. */
  carrier?: Transfer;
  /** Returns the request that sends one message. `method` and `params` are the message's, unless it is a response. */
  wrap(body: string, method?: string, params?: string): Prepared;
  /** Returns the way to continue a request whose response ends too soon, if the transport has one. */
  continuation?(cause: Cause, priority: Priority): Outgoing['continuation'];
  /** Says why the carrier ended, where the transport knows more than that it closed. */
  diagnoseEnd?(carrier: Exchange): Loss;
}
