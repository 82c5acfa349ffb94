// Loaded ahead of the suite, whose mocks would listen on every interface.
// It binds by hand, since listen() with a host is asynchronous and the suite reads the port at once.
const { Server, _createServerHandle: bind } = require('node:net');

// oxlint-disable-next-line typescript/unbound-method -- called below with its receiver
const listen = Server.prototype.listen;

Server.prototype.listen = function (first, ...rest) {
  const port = Number(typeof first === 'function' ? 0 : (first?.port ?? first ?? 0));
  if (Number.isNaN(port)) return listen.call(this, first, ...rest);
  const handle = bind('127.0.0.1', port, 4);
  if (typeof handle === 'number') throw new Error(`Cannot listen on 127.0.0.1:${port}.`);
  return listen.call(this, handle, ...[first, ...rest].filter((argument) => typeof argument === 'function'));
};
