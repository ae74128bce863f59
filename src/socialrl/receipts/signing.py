"""Ed25519 signatures on a receipt's terms, commitment and transcript."""

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from socialrl.files import InputError
from socialrl.receipts.formats import Key, Receipt, Role, Signature, canonical
from socialrl.receipts.ranges import ProofError
from socialrl.receipts.statement import statement_of


def new_key() -> Key:
    key = SigningKey.generate()
    return Key(public=bytes(key.verify_key), seed=bytes(key))


def sign(receipt: Receipt, key: Key, role: Role) -> Receipt:
    signer = SigningKey(key.seed)
    public = bytes(signer.verify_key)
    if role in receipt.signatures and receipt.signatures[role].key != public:
        raise InputError(f"another key has already signed this receipt as the {role}")
    signature = Signature(key=public, signature=signer.sign(_message(receipt, role)).signature)
    return receipt.model_copy(update={"signatures": receipt.signatures | {role: signature}})


def check_signatures(receipt: Receipt) -> None:
    for role, signed in receipt.signatures.items():
        try:
            VerifyKey(signed.key).verify(_message(receipt, role), signed.signature)
        except BadSignatureError:
            raise ProofError(f"the {role}'s signature is not of this receipt") from None


def _message(receipt: Receipt, role: Role) -> bytes:
    statement = statement_of(receipt.terms, receipt.commitment, receipt.transcript_sha256)
    return canonical(["socialrl receipt signature", role]) + statement
