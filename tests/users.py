"""Ten kinds of help-desk user, with six messages each. All are model-written."""

PYTHON_TRACE = """Traceback (most recent call last):
  File "/srv/app/main.py", line 12, in <module>
    total = add_up(orders)
ValueError: invalid literal for int() with base 10: 'ten'"""
JAVA_TRACE = """Exception in thread "main" java.lang.NullPointerException: fatal failure
\tat com.acme.Cart.total(Cart.java:41)
\tat com.acme.Main.main(Main.java:9)"""

USERS = {
    "casual": [
        "hey my parcel still isnt here lol",
        "yeah ordered it like last tues",
        "haha ok cool, can u check?",
        "steps to fix?",
        "my phone died so i missed the text lol",
        "sweet thx!!",
    ],
    "lawyer": [
        "Dear Sir or Madam, I write on behalf of my client regarding the agreement dated 3 March.",
        "Pursuant to clause 14, the supplier is obliged to give written notice of any amendment.",
        "I should be grateful if you would furnish copies of the relevant correspondence.",
        "Yes.",
        "Kindly confirm the address at which documents may be served upon the company.",
        "Thank you.",
    ],
    "widow": [
        "Hello, my husband passed away last month and I would like to close his account, please.",
        "Thank you, that is very kind. He loved your shop.",
        "yes",
        "I don't know his password, he did all that",
        "ok thanks love",
        "Will the money come to me?",
    ],
    "angry": [
        "I hate this company",
        "THIRD TIME I AM ASKING WHERE IS MY MONEY",
        "are you even listening??",
        "what a joke lol",
        "fine. whatever",
        "just refund it!!!",
    ],
    "frightened": [
        "i'm so scared, someone emptied my account and i can't pay rent",
        "please help",
        "it was this morning",
        "i can't stop crying",
        "ok",
        "what do i do now",
    ],
    "terse": ["ok"] * 6,
    "spanish": [
        "Hola, mi pedido no ha llegado todavía y quiero saber dónde está.",
        "Lo compré la semana pasada en la tienda de internet.",
        "vale gracias",
        "necesito cambiar la direccion",
        "No",
        "Muchas gracias por su ayuda, hasta luego.",
    ],
    "developer": [
        PYTHON_TRACE,
        JAVA_TRACE,
        f"```\n{PYTHON_TRACE}\n```",
        '{"error": {"code": 500, "status": "INTERNAL", "details": [], "retry": false}}',
        "2025-03-01 10:02:11 ERROR db.pool timeout=30s\n2025-03-01 10:02:12 FATAL worker killed",
        "https://example.com/orders/58213",
    ],
    "delighted": [
        "omg it just arrived and i LOVE it!!! 😍",
        "you guys are the best haha",
        "can i get another one for my sister??",
        "yesss the blue one",
        "this is damn good stuff lol",
        "thanks sooo much!",
    ],
    "plain": [
        "Hello, I have a problem with my order.",
        "The payment failed with an error, and the box arrived damaged.",
        "The order number is 58213.",
        "I would like a replacement if that is possible.",
        "Can you send it to the same address?",
        "That works for me. Thanks for your help.",
    ],
}
