"""Sending mail.

Whatever has news for a player queues a notice, in its own transaction (`db.notices.notify`). A
notice says who must be told what, and holds no text. From there:

1. `outbox.send_due` is run by the worker, and goes on until no notice is due.
2. `queue.claim` takes the next one with a lease, which runs out if this process dies.
3. `Sender.write` writes the mail from how things stand now. It drops a notice that is outdated, and
   postpones one that is due in its player's quiet hours.
4. `Sender.deliver` hands the mail to `smtp`, or to the built-in `mailbox`.
5. `queue.mark_sent` settles the notice, and starts the clocks that were waiting for it.

So a crash can repeat a mail, but cannot lose one. If the server fails, the notice goes back into
the queue. If it refuses one mail, `mail.failures` has the rule, and `throttling` notices when it
refuses everyone's.
"""
