// Passes connections on, from each listening address to the one after it. A Unix socket is the only way into a sandbox.
const net = require('node:net');
const { pipeline } = require('node:stream');

const addresses = process.argv.slice(2).map((address) => JSON.parse(address));
while (addresses.length > 0) {
  const [listen, target] = addresses.splice(0, 2);
  net.createServer((socket) => pipeline(socket, net.connect(target), socket, () => {})).listen(listen);
}
