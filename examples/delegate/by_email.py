"""Two delegates negotiate by e-mail, through two folders that stand in for their inboxes.

Run `python examples/delegate/by_email.py [FOLDER]`. In real use, `deliver` is your mail client.
"""

import sys
import tempfile
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path

from socialrl import Delegate

HERE = Path(__file__).parent
MOST_MAILS = 20


def deliver(root: Path, sender: str, receiver: str, text: str, number: int) -> Path:
    mail = EmailMessage()
    mail["From"], mail["To"] = f"{sender}@example.com", f"{receiver}@example.com"
    mail["Subject"] = "Re: The car" if number else "The car"
    mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain="example.com")
    mail.set_content(text)
    path = root / f"{receiver}-inbox" / f"{number:02}.eml"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(mail.as_bytes())
    return path


def negotiate(root: Path) -> None:
    sides = {name: Delegate(root / name) for name in ("buyer", "seller")}
    sides["seller"].start(HERE / "seller.yaml", may_accept=True, signature="The seller")
    turn = sides["buyer"].start(HERE.parent / "deals" / "used-car.yaml", signature="The buyer")
    sender, receiver = "buyer", "seller"
    for number in range(MOST_MAILS):
        if turn.reply is None:
            break
        print(f"--- {sender}\n{turn.reply}")
        mail = deliver(root, sender, receiver, turn.reply, number)
        turn = sides[receiver].receive(mail.read_bytes())
        if turn.status == "needs_person":
            print(f"[The {receiver} is asked, and approves. {turn.reason}]")
            turn = sides[receiver].approve()
        sender, receiver = receiver, sender
    for name, delegate in sides.items():
        print(f"The {name}: {delegate.status().status}, {delegate.status().terms}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        negotiate(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
