// Loaded ahead of a child server's own code, which may be a third party's and listen on every interface.
import { Server, type AddressInfo } from 'node:net';

// oxlint-disable-next-line typescript/unbound-method -- called below with its receiver
const listen: (this: Server, port: number, host: string) => Server = Server.prototype.listen;

/** Holds each listener to 127.0.0.1, and tells the parent which port it got. */
Server.prototype.listen = function (this: Server, ...args: unknown[]): Server {
  const [first] = args;
  const port = Number(typeof first === 'object' && first !== null && 'port' in first ? first.port : first);
  const onListening = args.find((arg): arg is () => void => typeof arg === 'function');
  if (onListening) this.once('listening', onListening);
  this.once('listening', () => process.send?.((this.address() as AddressInfo).port));
  return listen.call(this, port || 0, '127.0.0.1');
};

// A test run that is killed must leave no server behind.
process.on('disconnect', () => process.exit());
