import { Controller, Get, Injectable, Module, NotFoundException, Param } from '@nestjs/common';

export interface Order {
  readonly id: string;
  readonly customer: string;
  readonly item: string;
  readonly price: number;
  refunded?: number;
  state: 'shipped' | 'refunded';
}

/** The shop as it was before it had an agent. */
@Injectable()
export class OrderService {
  private readonly orders: Order[] = [
    { id: '1001', customer: 'Ana', item: 'a fig tree', price: 120, state: 'shipped' },
    { id: '1002', customer: 'Ben', item: 'a watering can', price: 15, state: 'shipped' },
    { id: '1003', customer: 'Ana', item: 'a trowel', price: 20, state: 'shipped' },
  ];

  of(customer: string): Order[] {
    return this.orders.filter((order) => order.customer === customer);
  }

  find(customer: string, id: string): Order | undefined {
    return this.of(customer).find((order) => order.id === id);
  }

  refund(order: Order, amount: number): void {
    order.refunded = amount;
    order.state = 'refunded';
  }
}

@Controller('customers/:customer/orders')
class OrdersController {
  constructor(private readonly orders: OrderService) {}

  @Get(':id')
  find(@Param('customer') customer: string, @Param('id') id: string): Order {
    const order = this.orders.find(customer, id);
    if (!order) throw new NotFoundException();
    return order;
  }
}

@Module({ controllers: [OrdersController], providers: [OrderService], exports: [OrderService] })
export class OrdersModule {}
