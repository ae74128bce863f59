"""Words that bear on the deal are never dropped in silence, and quoted ones are never kept."""

from email.message import EmailMessage

import pytest

from socialrl import InputError, parse_deal, read_message
from socialrl.language.mail import LONGEST_MAIL, read_mail

from service_support import CAR

NEW = "We can do €8,200, with the tyres from Müller, if you collect the car before the month ends."
OLD = "I can pay €7,200."
GMAIL = "On Mon, Mar 2, 2026 at 9:14 AM Buyer <buyer@example.com> wrote:"
OUTLOOK = (
    "From: Buyer <buyer@example.com>\nSent: Monday, March 2, 2026 9:14 AM\nTo: Sales\nSubject: Car"
)
CARD = "Sam Seller\nAccount manager | Example Motors Ltd.\n12 Mill Road, Leeds\n+44 113 496 0000"
LEGAL = (
    "This e-mail is confidential and intended solely for the addressee. If you\n"
    "received it in error, please notify the sender."
)


def eml(text=NEW, subject="Re: Car", **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "sales@example.com", subject
    mail.set_content(text, **options)
    return mail


@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "windows-1252", "iso-8859-15", "gb18030"])
def test_every_encoding_gives_the_same_words(cte, charset):
    raw = eml(cte=cte, charset=charset).as_bytes()
    assert read_mail(raw).body == read_mail(raw.replace(b"\n", b"\r\n")).body == NEW
    assert read_mail(raw.decode(charset)).body == NEW


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_have_been_saved_by_an_editor(encoding):
    assert read_mail(NEW.encode(encoding)).body == NEW
    assert read_mail(eml(cte="base64").as_string().encode(encoding)).body == NEW


def test_flowed_lines_are_joined():
    head = b"Content-Type: text/plain; format=flowed%s\n\n"
    assert read_mail(head % b"" + b"Net \n30.\n> Net \n> 60?\n").body == "Net 30."
    assert read_mail(head % b"; delsp=yes" + b"$8, \n200.\n").body == "$8,200."


@pytest.mark.parametrize(
    ("page", "body"),
    [
        (f"<style>p {{top: 1px}}</style><p>{NEW}</p>", NEW),
        (
            f'<div>{NEW}</div><div>{GMAIL}<br></div><blockquote type="cite"><p>{OLD}</blockquote>',
            NEW,
        ),
        (f"<blockquote>{OLD}<blockquote>Hi</blockquote>Yes?</blockquote>{NEW}", NEW),
        (f"<p>{NEW}</p><hr><b>From:</b> Buyer<br><b>Subject:</b> Car<p>{OLD}</p>", NEW),
        ('Terms:<blockquote style="border:none">$8,<b>200</b></blockquote>', "Terms:\n$8,200"),
        ("<ul><li>$11</li><li>net&nbsp;30</li></ul>", "- $11\n- net 30"),
        ("<table><tr><td>Price</td><td>$11</td></tr></table>Q&A", "Price | $11\nQ&A"),
    ],
)
def test_html_is_read_as_it_is_shown(page, body):
    assert read_mail(eml(page, subtype="html").as_bytes()).body == body


@pytest.mark.parametrize("plain", [NEW, ""])
def test_one_of_two_versions_is_read_and_a_logo_is_passed_over(plain):
    mail = eml(plain)
    mail.add_alternative(f"<p>{NEW}</p>", subtype="html")
    mail.get_payload(1).add_related(b"logo", "image", "png", cid="<logo>")
    read = read_mail(mail.as_bytes())
    assert (read.body, read.attachments) == (NEW, ())


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (("application", "pdf"), {}),
        (("application", "pdf"), {"disposition": "inline"}),
        (("text", "plain"), {}),
        (("image", "png"), {"disposition": "inline", "cid": "<screenshot>"}),
    ],
)
def test_a_file_that_may_hold_terms_is_a_doubt(kind, options):
    mail = eml()
    mail.add_attachment(b"x" * 40_000, *kind, filename="Angebot für Sie", **options)
    assert "'Angebot für Sie'" in read_message(parse_deal(CAR), mail.as_bytes()).doubt


def test_text_on_both_sides_of_a_picture_is_read():
    mail = eml("$11 each,")
    mail.add_attachment(b"logo", "image", "png", cid="<logo>", disposition="inline")
    mail.add_attachment("paid in advance.", disposition="inline")
    assert read_mail(mail.as_bytes()).body == "$11 each,\n\npaid in advance."


@pytest.mark.parametrize("mark", ["> ", ""])
@pytest.mark.parametrize(
    "header",
    [
        GMAIL,
        GMAIL.replace(" wrote", "\nwrote"),
        GMAIL.replace("<", "<\n"),
        "On 2 Mar 2026, at 09:14, Buyer <buyer@example.com> wrote:",
        "Am Mo., 2. März 2026 um 09:14 Uhr schrieb Buyer <\nbuyer@example.com>:",
        "Am 02.03.2026 um 09:14 schrieb Buyer <buyer@example.com>:",
        "Le lun. 2 mars 2026 à 09:14, Buyer <buyer@example.com> a\nécrit\xa0:",
        f"{'_' * 32}\n{OUTLOOK}",
        f"-----Original Message-----\n{OUTLOOK}",
        "Von: Buyer\nGesendet: Montag, 2. März 2026 09:14\nAn: Sales\nBetreff: Auto",
        "De\xa0: Buyer\nEnvoyé\xa0: lundi 2 mars 2026 09:14\nÀ\xa0: Sales\nObjet\xa0: Voiture",
    ],
)
def test_earlier_mail_is_not_the_senders(header, mark):
    read = read_mail(f"{NEW}\n\n{header}\n\n{mark}{OLD}\n")
    assert (read.body, read.attachments, "7,200" in read.unquoted) == (NEW, (), False)


@pytest.mark.parametrize(
    "text",
    [
        f"{GMAIL}\n> {OLD}\n\n{NEW}",
        f"{GMAIL}\n" + f"> {OLD}\n" * 2000 + NEW,
        f"> {GMAIL}\n>\n> {OLD}\n{NEW}\n> Thanks,\n> Buyer",
        f"{OUTLOOK}\n\n{NEW}\n\n{OUTLOOK}\n\n{OLD}",
        f"{OUTLOOK}\n{NEW}",
        f"Subject: Re: €7,200 for the car\n\n{NEW}",
        f"{NEW}\n\nBest regards,\n{CARD}\n\n{LEGAL}",
        f"{NEW}\nThanks,\n\nSam",
        f"{NEW}\n\n{CARD}",
        f"{NEW}\n-- \nSam\nsales@example.com",
        f"{NEW}\n\nMit freundlichen Grüßen\nSam Seller",
        f"{NEW}\n\nSent from my iPhone",
        f"{NEW}\n\n{LEGAL}",
    ],
    ids=range(13),
)
def test_only_the_new_words_are_the_body(text):
    assert read_mail(text).body == NEW


@pytest.mark.parametrize(
    "words",
    [
        "Thanks, but we need $12.",
        "Best, I think, is that you collect it.",
        "P.S. You would have to collect it.",
        "Net 30",
        "FOB Shanghai",
        "Agreed.",
        "- 5,000 units\n- Two Years",
        "Subject to board approval",
        "Important note: my last mail left out the pallets.",
        "This price is confidential.",
        "Sent from my desk so that you have it by noon",
        "From: $12\nTo: $11",
        "Date: 3 March\nTo: your warehouse",
        ">5,000 units: $11",
        "On price, my colleague wrote:\nnothing under $12",
    ],
)
@pytest.mark.parametrize(
    "around",
    ["{}", "Hi,\n\nThanks,\n{}\n\nSam", f"Hi.\n\nBest,\n{CARD}\n{{}}", f"Hi.\n\n{LEGAL}\n{{}}"],
)
def test_words_that_may_bear_on_the_deal_stay_wherever_they_stand(words, around):
    assert words in read_mail(around.format(words)).body


def test_terms_are_not_taken_for_headers():
    assert (
        read_mail("Subject: Quote\nPrice: $11\nTerms: net 30\n\n").body
        == "Price: $11\nTerms: net 30"
    )
    assert read_mail(eml("As above.", "Now €8,200").as_bytes()).body == "Now €8,200\nAs above."


@pytest.mark.parametrize(
    "text",
    [
        f"FYI\n\n---------- Forwarded message ---------\n{OUTLOOK}\n\n{OLD}",
        f"Begin forwarded message:\n\n> {OLD}",
        f"Subject: FW: Car\n\nFYI\n\n{OUTLOOK}\n\n{OLD}",
        f"My answers are below in red.\n\n{OUTLOOK}\n\n{OLD} No.",
        f"{GMAIL}\n{OLD}\n\nNo.",
        f"{GMAIL}\n> Having looked at some others of its age, I do think that I can\npay €7,200.",
    ],
)
def test_mail_that_cannot_be_told_from_the_senders_words_is_a_doubt(text):
    assert "not read" in read_message(parse_deal(CAR), text).doubt


LEVEL = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
NESTED = b"".join(LEVEL % (n, n) for n in range(999))


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"Content-Type: text/plain; charset=none\n\nHi", "unknown encoding"),
        (b"Content-Type: text/plain; charset=utf-8\n\n\x80 5", "cannot be decoded"),
        (b"Content-Type: multipart/mixed; boundary=a\n\n--a\n\n$11 if", "cut short"),
        (b"%PDF\0\1\2\3\0", "binary|is not UTF-8"),
        (NESTED, "levels"),
        (b"Content-Type: text/plain; charset=punycode\n\nHi", "unknown encoding"),
        (b"", "empty"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_refused(raw, cause):
    with pytest.raises(InputError, match=cause):
        read_mail(raw)


def test_too_much_is_refused_or_doubted_and_never_cut():
    with pytest.raises(InputError, match="25 MiB"):
        read_mail(b" " * (LONGEST_MAIL + 1))
    assert read_mail("On and on we go:\n" * 5000 + NEW).body.endswith(NEW)
