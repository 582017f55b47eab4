import { once } from 'node:events';
import { connect } from 'node:net';
import type { Login } from './rabbitmq';

const number = (bytes: number, value: number) => Buffer.from(value.toString(16).padStart(bytes * 2, '0'), 'hex');
const text = (lengthBytes: number, value: string) =>
  Buffer.concat([number(lengthBytes, Buffer.byteLength(value)), Buffer.from(value)]);

/** Just enough AMQP 0-9-1 to stay connected, and to take a message from `queue` without acknowledging it. */
export async function holdConnection(port: number, vhost: string, { username, password }: Login, queue?: string) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const send = (channel: number, classId: number, methodId: number, ...fields: Buffer[]) => {
    const payload = Buffer.concat([number(2, classId), number(2, methodId), ...fields]);
    socket.write(
      Buffer.concat([number(1, 1), number(2, channel), number(4, payload.length), payload, number(1, 0xce)]),
    );
    return once(socket, 'data');
  };

  socket.write('AMQP\x00\x00\x09\x01');
  await once(socket, 'data');
  await send(0, 10, 11, number(4, 0), text(1, 'PLAIN'), text(4, `\0${username}\0${password}`), text(1, 'en_US'));
  // Tune-Ok gets no answer of its own.
  void send(0, 10, 31, number(2, 1), number(4, 131_072), number(2, 0));
  await send(0, 10, 40, text(1, vhost), text(1, ''), number(1, 0));
  if (queue) {
    await send(1, 20, 10, text(1, ''));
    await send(1, 60, 70, number(2, 0), text(1, queue), number(1, 0));
  }
  const CONNECTION_CLOSE = Buffer.concat([number(2, 10), number(2, 50)]);
  socket.on('data', (frame: Buffer) => frame.subarray(7, 11).equals(CONNECTION_CLOSE) && socket.destroy());
  return { closed, close: () => void socket.destroy() };
}
